# Chromium, in which the tests open reports, with Arial's stand-in, the widest usual substitute, and a font for Chinese.
packages=(chromium fontconfig fonts-liberation fonts-dejavu-core fonts-droid-fallback)
if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
  as_root=$( ((EUID == 0)) || echo sudo)
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
fi
BURROWS_CHROMIUM=$(command -v chromium)
export BURROWS_CHROMIUM
