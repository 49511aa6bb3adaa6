package controlplane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// FindChromium returns the absolute path of Chromium or Chrome. If the machine has neither, it unpacks Debian's Chromium into bin/.
func FindChromium(ctx context.Context) (string, error) {
	for _, name := range []string{"google-chrome", "chromium", "chromium-browser"} {
		if found, err := exec.LookPath(name); err == nil {
			return filepath.Abs(found)
		}
	}
	return program{name: "chromium", install: func(ctx context.Context, prefix string) error {
		release, err := os.ReadFile("/etc/os-release")
		if err != nil {
			return err
		}
		return unpackChromium(ctx, prefix, strings.Contains(string(release), "ubuntu"))
	}}.find(ctx)
}

// chromiumScript runs Chromium with the libraries and fonts that were unpacked beside it.
const chromiumScript = `#!/bin/sh
here=$(dirname "$(dirname "$0")")
export LD_LIBRARY_PATH=$(printf '%s:' "$here"/usr/lib/*-linux-gnu "$here"/usr/lib/*-linux-gnu/pulseaudio "$here"/lib/*-linux-gnu)$here/usr/lib/chromium
export FONTCONFIG_FILE=$here/fonts.conf
exec "$here/usr/lib/chromium/chromium" "$@"
`

const chromiumFonts = `<fontconfig>
<dir prefix="relative">usr/share/fonts</dir> <dir>/usr/share/fonts</dir> <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
`

// unpackChromium needs no root. It takes the packages that the machine lacks. Ubuntu has Chromium only as a snap,
// so there it takes Debian's, with every library but the C library.
func unpackChromium(ctx context.Context, prefix string, ubuntu bool) error {
	in := func(name string) string { return filepath.Join(prefix, name) }
	if err := errors.Join(os.MkdirAll(in("lists/partial"), 0o755), os.MkdirAll(in("archives/partial"), 0o755)); err != nil {
		return err
	}
	options := []string{"apt-get", "-oDir::State::Lists=" + in("lists"), "-oDir::Cache=" + prefix, "-oDebug::NoLocking=true"}
	apt := func(args ...string) []string { return append(options[:len(options):len(options)], args...) }
	if ubuntu {
		source := fmt.Sprintf("deb [signed-by=%s] http://deb.debian.org/debian bookworm main\n", in("usr/share/keyrings/debian-archive-keyring.gpg"))
		err := errors.Join(os.WriteFile(in("debian.list"), []byte(source), 0o600), os.WriteFile(in("status"), nil, 0o600),
			runEach(ctx, prefix, apt("update"), apt("download", "debian-archive-keyring"), []string{"sh", "-c", "dpkg-deb --extract debian-archive-keyring_*.deb ."}))
		if err != nil {
			return err
		}
		options = append(options, "-oDir::Etc::SourceList="+in("debian.list"), "-oDir::Etc::SourceParts=-", "-oDir::State::Status="+in("status"))
	}
	err := runEach(ctx, prefix, apt("update"),
		apt("install", "--yes", "--download-only", "--reinstall", "--no-install-recommends", "chromium", "chromium-common", "fonts-inter", "fonts-liberation"),
		[]string{"sh", "-ec", `rm -f archives/libc6_* archives/libc-*; for deb in archives/*.deb; do dpkg-deb --extract "$deb" .; done; rm -r archives lists`})
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(in("fonts.conf"), []byte(chromiumFonts), 0o600), os.WriteFile(in("bin/chromium"), []byte(chromiumScript), 0o700))
}
