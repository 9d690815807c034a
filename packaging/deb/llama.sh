#!/usr/bin/env bash
# Builds llama-cpp-python for every processor of one architecture: llama.sh arm64|amd64 VERSION FOLDER
# Its own build makes one library for one processor. This makes two, and llama.cpp picks as it loads.
set -euo pipefail
arch=$1 version=$2 out=$(realpath -m "$3")
work=$out.work

case $arch in
arm64) processor=aarch64 variants='armv8.0_1|armv8.2_2' ;; # A Pi 4; a Pi 5, with dot products and half floats.
amd64) processor=x86_64 variants='x64|haswell' ;;
*) echo "No package can be built for $arch. Use ARCH=arm64 or ARCH=amd64." >&2 && exit 1 ;;
esac

source=$work/llama_cpp_python-$version
if [[ ! -d $work/build ]]; then
  "${PIP:-pip}" download --quiet --no-deps --no-binary llama-cpp-python --dest "$work" "llama-cpp-python==$version"
  tar -xzf "$source.tar.gz" -C "$work"
  ggml=$source/vendor/llama.cpp/ggml/src
  # Each variant takes a minute to compile, and there are up to fifteen.
  sed -Ei "/^ +ggml_add_cpu_backend_variant\(/{/\(($variants)[ )]/!d}" "$ggml/CMakeLists.txt"
  # Or `sudo harken` would load whatever library lay in the current folder.
  sed -i '/search_paths.push_back(cwd)/d' "$ggml/ggml-backend-reg.cpp"
fi

cmake -S "$source/vendor/llama.cpp" -B "$work/build" --log-level=WARNING \
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=$processor \
  -DCMAKE_C_COMPILER=$processor-linux-gnu-gcc -DCMAKE_CXX_COMPILER=$processor-linux-gnu-g++ \
  -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON -DCMAKE_INSTALL_RPATH='$ORIGIN' -DCMAKE_SHARED_LINKER_FLAGS=-s \
  -DGGML_NATIVE=OFF -DGGML_BACKEND_DL=ON -DGGML_CPU_ALL_VARIANTS=ON -DGGML_BACKEND_DIR=/opt/harken/lib/llama_cpp/lib \
  -DLLAMA_BUILD_{COMMON,TESTS,TOOLS,EXAMPLES,SERVER,APP}=OFF
cmake --build "$work/build" --target llama --parallel "$(nproc)"

rm -rf "$work/site"
mkdir -p "$work/site/llama_cpp_python-$version.dist-info"
cp -r "$source/llama_cpp" "$work/site"
cp -a "$work/build/bin" "$work/site/llama_cpp/lib"
cp "$source/PKG-INFO" "$work/site/llama_cpp_python-$version.dist-info/METADATA"
cat "$source/LICENSE.md" "$source/vendor/llama.cpp/LICENSE" >"$work/site/llama_cpp_python-$version.dist-info/LICENSE"
mv -T "$work/site" "$out"
rm -rf "$work"
