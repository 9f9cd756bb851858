#!/bin/sh
# Unpacks Debian's build of WordNet 3.0 under DIR, and prints the folder to give
# to `yuyi wordnet add`. It uses the system's apt sources, needs no root, and
# changes nothing outside DIR.
set -eu

if [ $# -ne 1 ] || [ -z "$1" ]; then
	echo "usage: $0 DIR" >&2
	exit 2
fi
mkdir -p -- "$1"
dir=$(CDPATH='' cd -- "$1" && pwd)
wordnet=$dir/wordnet
if [ -f "$wordnet/index.sense" ]; then
	printf '%s\n' "$wordnet"
	exit
fi
if ! command -v apt-get >/dev/null; then
	echo "$0: this system has no apt-get; get WordNet 3.0 another way and run 'yuyi wordnet add PATH'" >&2
	exit 1
fi

work=$(mktemp -d "$dir/apt.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
mkdir -p "$work/lists/partial" "$work/cache/archives/partial"
cd "$work"

# The system's update hooks would touch its own caches. As root, apt would hand
# downloads to a user who cannot write here.
cat >apt.conf <<CONF
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Dir::State::Lists "$work/lists";
Dir::Cache "$work/cache";
APT::Sandbox::User "$(id -un 2>/dev/null || echo root)";
Acquire::Languages "none";
CONF

# An unrelated source may be broken, so it is the download that decides.
apt-get -c apt.conf -qq update >&2 || true
if ! apt-get -c apt.conf -qq download wordnet-base wordnet-sense-index >&2; then
	echo "$0: apt could not fetch wordnet-base and wordnet-sense-index; check the network and apt's sources" >&2
	exit 1
fi
for package in ./*.deb; do
	dpkg-deb --extract "$package" root
done
if [ -e "$wordnet" ]; then
	echo "$0: $wordnet is in the way; remove it or name another folder" >&2
	exit 1
fi
mv root/usr/share/wordnet "$wordnet"
printf '%s\n' "$wordnet"
