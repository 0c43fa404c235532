# R with the dependencies of the R package and of its tests.
r_home=${XDG_CACHE_HOME:-$HOME/.cache}/burrows-ci/r
r_packages=(r-base r-curl r-jsonlite r-matrix r-png r-processx r-testthat)
if [[ $(cat "$r_home/packages.txt" 2>/dev/null) != "${r_packages[*]}" ]]; then
  micromamba create -y -q -p "$r_home" --override-channels -c conda-forge "${r_packages[@]}"
  echo "${r_packages[*]}" >"$r_home/packages.txt"
fi
export BURROWS_RSCRIPT=$r_home/bin/Rscript
