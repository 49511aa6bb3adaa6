package controlplane

import (
	"context"
	"errors"
	"os/exec"
)

// NGINXVersion is what the tests install from conda-forge, and what the gateway's image has.
const NGINXVersion = "1.31.1"

// ErrNoNGINX says how to get NGINX. FindNGINX wraps it.
var ErrNoNGINX = errors.New("the gateway needs NGINX 1.20 or later on the PATH: " +
	"install it (`dnf install nginx` or `brew install nginx`), or install micromamba to have it fetched")

// FindNGINX returns the absolute path of NGINX, which it installs into bin/ if the machine has none.
func FindNGINX(ctx context.Context) (string, error) {
	// Distributions put it in a folder that is only on root's PATH.
	const packaged = "/usr/sbin/nginx"
	if _, err := exec.LookPath("nginx"); err != nil {
		if found, err := exec.LookPath(packaged); err == nil {
			return found, nil
		}
	}
	found, err := program{name: "nginx", conda: "nginx=" + NGINXVersion, install: fromDebian("nginx", "usr/sbin/nginx")}.find(ctx)
	if err != nil {
		return "", errors.Join(ErrNoNGINX, err)
	}
	return found, nil
}
