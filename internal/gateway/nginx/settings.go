package nginx

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"regexp"
	"strconv"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// DefaultWorkers does not follow the node's size, since each worker has its own connections and, in time, its own copy of the configuration.
const DefaultWorkers = 2

// Settings are the parts of the configuration that the administrator chooses.
type Settings struct {
	// HTTP and HTTPS are the addresses that listener ports 80 and 443 map to.
	HTTP, HTTPS Address
	Workers     int
	AccessLog   bool
	Features
}

func (s Settings) address(p model.Port) Address {
	address := s.HTTP
	if p.TLS {
		address = s.HTTPS
	}
	address.Port = cmp.Or(p.Target, address.Port)
	return address
}

// Address is where NGINX listens. It is a flag value.
type Address struct {
	// IP is zero for every address of the machine.
	IP   netip.Addr
	Port uint16
}

// Set reads "ip:port" or ":port".
func (a *Address) Set(text string) error {
	host, portText, _ := net.SplitHostPort(text)
	port, err := strconv.ParseUint(portText, 10, 16)
	ip, ipErr := netip.ParseAddr(host)
	if err != nil || port == 0 || (host != "" && (ipErr != nil || ip.Zone() != "")) {
		return errors.New("write ip:port or :port")
	}
	*a = Address{IP: ip, Port: uint16(port)}
	return nil
}

// Type implements pflag.Value.
func (*Address) Type() string { return "address" }

func (a *Address) String() string {
	if a.IP.IsValid() {
		return netip.AddrPortFrom(a.IP, a.Port).String()
	}
	return fmt.Sprintf(":%d", a.Port)
}

func (a *Address) listens(ipv6 bool) []string {
	switch {
	case a.IP.IsValid():
		return []string{a.String()}
	case ipv6:
		return []string{"*" + a.String(), "[::]" + a.String()}
	}
	return []string{"*" + a.String()}
}

// Features are the capabilities that depend on the NGINX build or the machine.
type Features struct {
	HTTP2 bool
	// MinKeepalive is true if NGINX has keepalive_min_timeout, with which a reload spares a connection that is about to be reused.
	MinKeepalive bool
	IPv6         bool
	// MaxFiles is the most descriptors that a process may ask for. Zero is no limit.
	MaxFiles int
}

// Detect asks the NGINX binary what it can do.
func Detect(ctx context.Context, binary string) (Features, error) {
	out, err := exec.CommandContext(ctx, binary, "-V").CombinedOutput()
	if err != nil {
		return Features{}, fmt.Errorf("running NGINX (install it, or set --nginx): %w", err)
	}
	v, err := version.ParseGeneric(regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(string(out)))
	if err != nil || !v.AtLeast(version.MustParseGeneric("1.20.0")) || !bytes.Contains(out, []byte("http_ssl_module")) ||
		!bytes.Contains(out, []byte("http_auth_request_module")) || !bytes.Contains(out, []byte("http_v2_module")) {
		return Features{}, fmt.Errorf("%s is not NGINX 1.20 or later with the ssl, http2 and auth_request modules", binary)
	}
	ipv6, _ := os.ReadFile("/proc/net/if_inet6")
	return Features{
		HTTP2:        v.AtLeast(version.MustParseGeneric("1.25.1")),
		MinKeepalive: v.AtLeast(version.MustParseGeneric("1.27.4")),
		IPv6:         len(ipv6) > 0,
		MaxFiles:     maxFiles(),
	}, nil
}

const (
	// minConnections leaves room for clients that never finish their headers, which NGINX cannot close early to make room.
	// Each costs about 400 bytes in every worker, used or not, and so in every draining one.
	minConnections = 24576
	// connectionsPerRequest is twice the four connections of a request that passes a hairpinned route service. A worker
	// that has all of one tenant's requests thus keeps half of its connections for the other tenants.
	connectionsPerRequest = 8
	// otherFiles are logs, listening sockets and the like.
	otherFiles = 256
)

// capacity returns each worker's connections and descriptors.
func (f Features) capacity(requestsPerTenant int32) (connections, files int) {
	files = max(minConnections, connectionsPerRequest*int(requestsPerTenant)) + otherFiles
	if f.MaxFiles > 0 {
		files = min(files, f.MaxFiles)
	}
	return files - otherFiles, files
}
