# Python with the dependencies of the Python package, the tools that build and check it, and pyarrow, which opens our files.
python_home=${XDG_CACHE_HOME:-$HOME/.cache}/burrows-ci/python-client
python_packages=(python=3.13 numpy scipy pandas pandas-stubs pyarrow-core polars scikit-learn tqdm pip hatchling pytest ruff mypy)
if [[ $(cat "$python_home/packages.txt" 2>/dev/null) != "${python_packages[*]}" ]]; then
  micromamba create -y -q -p "$python_home" --override-channels -c conda-forge "${python_packages[@]}"
  echo "${python_packages[*]}" >"$python_home/packages.txt"
fi
export BURROWS_PYTHON=$python_home/bin/python
