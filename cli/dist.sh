#!/usr/bin/env bash
# Packs the built CLI, with a Java runtime of its own, into dist/.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$(bin/lictor version | sed -n 's/^Version: //p')
name=lictor-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
tree=cli/target/dist/$name

rm -rf cli/target/dist
mkdir -p "$tree/bin" "$tree/libexec" dist
cp -P bin/lictor bin/kubectl-lictor "$tree/bin"
cp -R cli/target/lictor.jar cli/target/lib "$tree/libexec"
cp LICENSE docs/cli.md "$tree"
.tools/jdk/bin/jlink --output "$tree/runtime" --no-header-files --no-man-pages \
  --add-modules java.base,java.desktop,java.logging,java.naming,java.net.http,java.sql,jdk.httpserver,jdk.net,jdk.unsupported

# The cache holds the jars' times, of which tar keeps only whole seconds.
find "$tree/libexec" -name '*.jar' -exec touch -t 202601010000 {} +
cli/cache.sh "$tree/libexec" "$tree/runtime"

tar -C cli/target/dist -czf "dist/$name.tar.gz" "$name"
echo "dist/$name.tar.gz"
