package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/hostfence/hostfence/internal/gateway/nginx"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// bareNGINX runs without hostfence.
type bareNGINX struct {
	binary, dir string
	master      *exec.Cmd
}

// startNGINX copies the certificates and included files of a gateway's folder, if one is given. NGINX may not listen yet when it returns.
func startNGINX(ctx context.Context, config string, files fs.FS) (_ *bareNGINX, err error) {
	n := &bareNGINX{}
	if n.binary, err = controlplane.FindNGINX(ctx); err != nil {
		return nil, err
	}
	if n.dir, err = os.MkdirTemp("", "bench-nginx-"); err != nil {
		return nil, err
	}
	if files != nil {
		err = copyConfigFiles(n.dir, files)
	}
	if err == nil {
		err = n.test(config)
	}
	if err == nil {
		n.master = n.command()
		err = n.master.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(n.dir))
	}
	return n, nil
}

func copyConfigFiles(dir string, files fs.FS) error {
	certificates, _ := fs.Glob(files, "certs/*") // The patterns are well formed.
	included, _ := fs.Glob(files, "*.conf")
	err := os.Mkdir(filepath.Join(dir, "certs"), 0o700)
	for _, name := range append(certificates, included...) {
		content, readErr := fs.ReadFile(files, name)
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return err
}

func (n *bareNGINX) command(args ...string) *exec.Cmd {
	global := "daemon off;"
	if os.Geteuid() == 0 {
		global += " user root;"
	}
	cmd := exec.Command(n.binary, append(args, "-p", n.dir, "-c", filepath.Join(n.dir, "nginx.conf"), "-e", "stderr", "-g", global)...)
	cmd.Dir, cmd.Stderr = n.dir, os.Stderr
	return cmd
}

func (n *bareNGINX) test(config string) error {
	if err := os.WriteFile(filepath.Join(n.dir, "nginx.conf"), []byte(config), 0o600); err != nil {
		return err
	}
	return n.command("-t", "-q").Run()
}

func (n *bareNGINX) reload(config string) error {
	if err := n.test(config); err != nil {
		return err
	}
	return n.master.Process.Signal(syscall.SIGHUP)
}

func (n *bareNGINX) stop() error {
	return errors.Join(n.master.Process.Signal(syscall.SIGTERM), n.master.Wait(), os.RemoveAll(n.dir))
}

func freePort() (int32, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return int32(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

func freeAddress() (string, error) {
	port, err := freePort()
	return fmt.Sprint("127.0.0.1:", port), err
}

// orFreeAddress returns the address, unless it is empty. A free one is outside the range that the kernel gives to connections.
func orFreeAddress(address string) (string, error) {
	if address != "" {
		return address, nil
	}
	free, release, err := controlplane.ReservePort()
	if err != nil {
		return "", err
	}
	return free.String(), release.Close()
}

func nginxConfig(workers int, http string) string {
	return fmt.Sprintf(`pid nginx.pid; error_log stderr warn; worker_processes %d; events { worker_connections 8192; }
http {
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; scgi_temp_path tmp; uwsgi_temp_path tmp;
  %s
}`, workers, http)
}

// backendConfig is the cheapest backend whose answer tells where a request went, and which route service saw it.
func (e *edge) backendConfig() string {
	var listens strings.Builder
	for _, address := range e.addresses {
		fmt.Fprintf(&listens, "listen %[1]s:%[2]d; listen %[1]s:%[3]d;\n", address, e.ports[0], e.ports[1])
	}
	return nginxConfig(1, `access_log off; server { `+listens.String()+`return 200 "$host:$server_port$http_x_inspected_by"; }`)
}

// handWritten is a usual reverse proxy for one host, with as many workers as the gateway has.
// It sends a request ID, logs the gateway's fields, and counts nothing. A secure one has TLS, and sets a header in each direction.
func handWritten(address, host, backend string, v variant) string {
	log, tls, filter := "access_log off;", "", ""
	if v.secure {
		address, tls = address+" ssl", "ssl_certificate certs/site.pem; ssl_certificate_key certs/site.pem; ssl_protocols TLSv1.2 TLSv1.3;"
		filter = "proxy_set_header X-Team red; add_header X-Frame-Options DENY always;"
	}
	if v.accessLog {
		log = `log_format json escape=json '{"time":"$time_iso8601","client":"$remote_addr","host":"$host","method":"$request_method",'
    '"path":"$uri","status":$status,"bytes":$body_bytes_sent,"seconds":$request_time,"upstream":"$upstream_addr","routeService":"",'
    '"tenant":"` + tenantName(0) + `","route":"HTTPRoute/` + tenantName(0) + `/` + host + `","backend":"` + tenantName(0) + `/web:80",'
    '"userAgent":"$http_user_agent","requestId":"$request_id"}';
  access_log access.log json buffer=64k flush=1s;`
	}
	return nginxConfig(nginx.DefaultWorkers, fmt.Sprintf(`%s
  upstream app { server %s; keepalive 64; }
  server {
    listen %s;
    server_name %s; %s
    location / {
      proxy_pass http://app;
      proxy_http_version 1.1;
      proxy_set_header Connection "";
      proxy_set_header Host $host;
      proxy_set_header X-Request-Id $request_id;
      proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
      proxy_set_header X-Forwarded-Proto $scheme; %s
    }
  }`, log, backend, address, host, tls, filter))
}
