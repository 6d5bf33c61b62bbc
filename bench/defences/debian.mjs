/** A shell line that unpacks these Debian packages in the working folder, and installs nothing. */
export function unpack(packages) {
  return `apt-get download ${packages}; for file in *.deb; do dpkg -x "$file" .; done`;
}
