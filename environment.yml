# The compiler and libraries of `./dev bundle`, and of any build on a system whose own are too old.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=14
  - cmake
  - ninja
  - python=3.14
  - libpython=3.14
  - fmt=12
  - cli11
  - nlohmann_json
  - utfcpp
  - qt6-main=6.11
  - qt6-charts=6.11
  - libgl-devel
  - clangdev=19
  - llvmdev=19
  # For the tests.
  - git
  - patch
  # For the bundle.
  - binutils
  - patchelf
  - xz
  - freetype
  - font-inter
  - font-ttf-dejavu
  - font-ttf-noto-cjk
