package cli

import (
	"fmt"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"

	"github.com/hostfence/hostfence/internal/cli/cluster"
)

func TestAPipeGivesItsTenantsToEveryContext(t *testing.T) {
	for name, pathOf := range map[string]func(*os.File) string{
		"standard input":         func(*os.File) string { return "-" },
		"a process substitution": func(pipe *os.File) string { return fmt.Sprint("/dev/fd/", pipe.Fd()) },
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			pipe, writer, err := os.Pipe()
			g.Expect(err).NotTo(HaveOccurred())
			defer pipe.Close()
			g.Expect(writer.WriteString("{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: shop}}")).Error().NotTo(HaveOccurred())
			g.Expect(writer.Close()).To(Succeed())
			in, cmd := inputs{files: []string{pathOf(pipe)}}, &cobra.Command{}
			cmd.SetContext(t.Context())
			cmd.SetIn(pipe)
			for range 2 {
				g.Expect(in.load(cmd, false, cluster.Scope{})).To(HaveField("Tenants", HaveKey("shop")))
			}
		})
	}
}
