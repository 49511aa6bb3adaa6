package rulepolicy

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhichImagesAnEntryAdmits(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("0", 64)
	writes := map[string]write{}
	for entry, c := range map[string]struct{ admits, refuses []string }{
		"ghcr.io/red": {
			[]string{"ghcr.io/red/web:1", "ghcr.io/red/a/b", "ghcr.io/red:1", "ghcr.io/red" + digest, "", " "},
			[]string{"ghcr.io/reddish/web", "ghcr.io/red/../blue/web", "ghcr.io", "GHCR.io/red/web", "red/web", "é\"\nx"},
		},
		"registry.example.com":      {[]string{"registry.example.com/web"}, []string{"registry.example.com:5000/web", "registry.example.com.example.net/web"}},
		"registry.example.com:5000": {[]string{"registry.example.com:5000/web"}, []string{"registry.example.com/web", "registry.example.com:50001/web"}},
		"localhost":                 {[]string{"localhost/web"}, []string{"localhost", "localhost:5000/web"}},
		"docker.io":                 {[]string{"nginx", "grafana/grafana", "index.docker.io/grafana/grafana"}, []string{"Red/web", "localhost/web"}},
		"docker.io/library":         {[]string{"nginx", "docker.io/nginx", "index.docker.io/library/nginx"}, []string{"grafana/grafana"}},
		"docker.io/library/nginx":   {[]string{"nginx:1", "nginx" + digest, "index.docker.io/nginx"}, []string{"nginx/web", "nginx2"}},
		"docker.io/nginx":           {[]string{"nginx/nginx-ingress"}, []string{"nginx"}},
		"":                          {[]string{"nginx", "grafana/grafana"}, []string{"docker.io/library/nginx", "localhost/web"}},
	} {
		using := func(image string, want ...string) write {
			return write{rules: fmt.Sprintf("imageRegistries: {allowed: [%q]}", entry), object: pod(fmt.Sprintf("containers: [{image: %q}]", image)), want: want}
		}
		for _, image := range c.admits {
			writes[fmt.Sprintf("%q admits %q", entry, image)] = using(image)
		}
		for _, image := range c.refuses {
			writes[fmt.Sprintf("%q refuses %q", entry, image)] = using(image,
				fmt.Sprintf(`spec.containers[0].image: RegistryNotAllowed: tenant "red" may not use %q. Allowed: %q. The rule is imageRegistries in the Tenant.`, image, entry))
		}
	}
	judgeAll(t, "", writes)
}

func TestImages(t *testing.T) {
	denial := func(field, image string) string {
		return field + `: RegistryNotAllowed: tenant "red" may not use "` + image + `". Allowed: "ghcr.io". The rule is imageRegistries in the Tenant.`
	}
	judgeAll(t, "imageRegistries: {allowed: [ghcr.io]}", map[string]write{
		"without the rule any image passes": {rules: "network: {denyHostPorts: true}", object: pod("containers: [{image: a}]")},
		"each container and image volume is judged": {
			object: pod("containers: [{image: ghcr.io/web}, {image: a}], initContainers: [{image: a, name: init}], ephemeralContainers: [{image: b}], " +
				"volumes: [{name: cache}, {image: {reference: c}}]"),
			want: []string{
				denial("spec.containers[1].image", "a"), denial("spec.initContainers[0].image", "a"),
				denial("spec.ephemeralContainers[0].image", "b"), denial("spec.volumes[1].image.reference", "c"),
			},
		},
		"an image volume may be the only fault": {
			object: pod("containers: [{image: ghcr.io/web}], volumes: [{image: {reference: c}}]"), want: []string{denial("spec.volumes[0].image.reference", "c")},
		},
		"a patch with only an init container is judged": {
			object: deployment("initContainers: [{image: a}]"), want: []string{denial("spec.template.spec.initContainers[0].image", "a")},
		},
		"an update may keep an image, or move it": {
			stored: deployment("containers: [{image: a}], volumes: [{image: {reference: b}}]"), object: deployment("containers: [{image: b}], initContainers: [{image: a}]"),
		},
		"an update may not change a refused image's tag": {
			stored: deployment("containers: [{image: 'a:1'}]"), object: deployment("containers: [{image: 'a:2'}]"),
			want: []string{denial("spec.template.spec.containers[0].image", "a:2")},
		},
		"a malformed entry admits nothing": {
			rules: "imageRegistries: {allowed: ['https://ghcr.io']}", object: pod("containers: [{image: nginx}]"),
			want: []string{`spec.containers[0].image: RegistryNotAllowed: tenant "red" may not use "nginx". Allowed: nothing. The rule is imageRegistries in the Tenant.`},
		},
	})
}
