# shellcheck shell=bash
# conda-forge's compiler and libraries, for dev. They need no root.

# Prints the first program on PATH that can make the environment, or fails.
conda_program() {
    type -P micromamba || type -P mamba || type -P conda
}

# Makes the folder $2 hold what the file $1 lists, unless it does, and has later commands use it. Sets
# environment_arguments to what CMake needs.
enter_environment() {
    local list=$1 folder=$2 program
    if ! cmp -s "$list" "$folder/environment.yml"; then
        if ! program=$(conda_program); then
            echo "This needs micromamba or conda on PATH. Install one of them, and run this command again." >&2
            exit 1
        fi
        echo "Installing conda-forge's libraries in $folder" >&2
        rm -rf "$folder"
        # What is built there then runs with any glibc from this one on.
        CONDA_OVERRIDE_GLIBC=2.28 CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
            "$program" env create --quiet --prefix "$folder" --file "$list" >&2
        cp "$list" "$folder/environment.yml"
    fi
    export PATH=$folder/bin:$PATH
    # Those of the user's own environment.
    unset CONDA_PREFIX PYTHONHOME LD_LIBRARY_PATH QT_PLUGIN_PATH CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH
    # shellcheck disable=SC2034
    environment_arguments=(
        -DCMAKE_C_COMPILER="$folder/bin/gcc" -DCMAKE_CXX_COMPILER="$folder/bin/g++" -DCMAKE_PREFIX_PATH="$folder"
        -DPython3_EXECUTABLE="$folder/bin/python3" -DTILEPLAN_CLANG_ROOT="$folder" -DCMAKE_INSTALL_LIBDIR=lib
    )
}
