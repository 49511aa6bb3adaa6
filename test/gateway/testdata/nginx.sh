#!/bin/sh
# NGINX with a bug: it cannot load a configuration that has one of two paths. It runs in the gateway's --nginx-dir.
#
#   /fails-test     spoils the file before `nginx -t` reads it
#   /fails-reload   passes the test, then empties that server's certificate
#
# A test waits while the file "hold" exists. A failure turns the file "hold-next" into "hold".
[ "$1" = -t ] || exec "$REAL_NGINX" "$@"

while [ -e hold ]; do
	touch held
	sleep 0.02
done
if [ -e hold-next ] && grep -q '"/fails-' candidate.conf; then
	mv hold-next hold
fi
if grep -q '"/fails-test' candidate.conf; then
	echo 'spoiled;' >>candidate.conf
fi
"$REAL_NGINX" "$@" || exit
awk '$1 == "server" { file = "" } $1 == "ssl_certificate" { file = $2 } /"\/fails-reload/ && file { print file }' candidate.conf |
	while read -r file; do : >"${file%;}"; done
