# What whet needs to build and run, from conda-forge. It needs no root:
#   micromamba create -y -f environment.yml && micromamba run -n whet make demo
name: whet
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - fortran-compiler
  - cmake >=3.20
  - make
  - ninja
  - pkg-config
  - diffutils
  - clangdev >=19
  - elfutils
  - glib
  - isl >=0.24
  - jansson
  - libarchive
  - libcapstone
  - libhwloc
  - libsqlite
  - lua 5.4.*
  # The package files of elfutils and hwloc name these.
  - liblzma-devel
  - libxml2-devel
  - zlib
  - zstd
