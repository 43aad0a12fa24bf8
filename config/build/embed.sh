#!/bin/sh
# embed.sh FOLDER FILE...
#
# Prints the files as C: an array for each, and WEB_FILES(ROW), which expands to
# ROW(path, kind, array) for each. index.html is served at / and the rest under /viewer/.
set -eu

cd "$1"
shift
rows=
count=0
for file; do
    count=$((count + 1))
    path=/viewer/$file
    [ "$file" != index.html ] || path=/
    rows="$rows ROW(\"$path\", ${file##*.}, web_file_$count)"
    bytes=$(od -An -v -tu1 "$file")
    echo "static const unsigned char web_file_${count}[] = {"
    # shellcheck disable=SC2086 # The bytes are split on purpose.
    printf '%s,' $bytes
    echo "};"
done
echo "#define WEB_FILES(ROW)$rows"
