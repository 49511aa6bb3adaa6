package rulepolicy

import "testing"

func TestStorageClasses(t *testing.T) {
	const (
		claim       = "PersistentVolumeClaim "
		fast        = `: StorageClassNotAllowed: tenant "red" may not use "fast". Allowed: "standard", "slow". The rule is storageClasses in the Tenant.`
		unset       = `: StorageClassNotAllowed: tenant "red" may not leave it unset. Allowed: "standard", "slow". The rule is storageClasses in the Tenant.`
		fastSpec    = "spec: {storageClassName: fast}"
		fastLegacy  = "metadata: {annotations: {volume.beta.kubernetes.io/storage-class: fast}}"
		legacyField = "metadata.annotations[volume.beta.kubernetes.io/storage-class]"
		fastVolume  = "volumes: [{name: cache}, {ephemeral: {volumeClaimTemplate: {" + fastSpec + "}}}]"
		fastSet     = "StatefulSet spec: {volumeClaimTemplates: [{" + fastLegacy + "}, {" + fastSpec + "}]}"
	)
	judgeAll(t, "storageClasses: {allowed: [standard, slow]}", map[string]write{
		"a listed class passes":                {object: claim + "spec: {storageClassName: slow}"},
		"without the rule any class passes":    {rules: "ingressClasses: {allowed: [public]}", object: claim + fastSpec},
		"another class is refused":             {object: claim + fastSpec, want: []string{"spec.storageClassName" + fast}},
		"the legacy annotation is judged too":  {object: claim + fastLegacy + ", spec: {storageClassName: slow}", want: []string{legacyField + fast}},
		"no class may become the default":      {object: claim, want: []string{"spec.storageClassName" + unset + " (defaultable)"}},
		"an empty class stays empty":           {object: claim + `spec: {storageClassName: ""}`, want: []string{"spec.storageClassName" + unset}},
		"the empty entry admits no class":      {rules: `storageClasses: {allowed: [""]}`, object: claim},
		"a template without a class passes":    {object: "StatefulSet spec: {volumeClaimTemplates: [{}], template: {spec: {volumes: [{ephemeral: {}}]}}}"},
		"an ephemeral volume is judged":        {object: pod(fastVolume), want: []string{"spec.volumes[1].ephemeral.volumeClaimTemplate.spec.storageClassName" + fast}},
		"an update may keep its class":         {stored: claim + fastLegacy, object: claim + fastSpec},
		"an update may keep a volume's class":  {stored: deployment(fastVolume), object: deployment(fastVolume)},
		"an update may keep a claim template":  {stored: fastSet, object: fastSet},
		"an update may not add a second class": {stored: claim + "spec: {storageClassName: slow}", object: claim + fastLegacy, want: []string{legacyField + fast}},
		"claim templates are judged": {
			object: fastSet, want: []string{"spec.volumeClaimTemplates[1].spec.storageClassName" + fast, "spec.volumeClaimTemplates[0]." + legacyField + fast},
		},
		"the text between two entries is no class": {
			object: claim + `metadata: {annotations: {volume.beta.kubernetes.io/storage-class: ", "}}`,
			want:   []string{legacyField + `: StorageClassNotAllowed: tenant "red" may not use ", ". Allowed: "standard", "slow". The rule is storageClasses in the Tenant.`},
		},
	})
}

func TestIngressAndGatewayClasses(t *testing.T) {
	const inner = `: IngressClassNotAllowed: tenant "red" may not use "inner". Allowed: "public". The rule is ingressClasses in the Tenant.`
	judgeAll(t, "ingressClasses: {allowed: [public]}, gatewayClasses: {allowed: [hostfence]}", map[string]write{
		"a listed Ingress class passes":        {object: "Ingress spec: {ingressClassName: public}"},
		"another Ingress class is refused":     {object: "Ingress spec: {ingressClassName: inner}", want: []string{"spec.ingressClassName" + inner}},
		"an update may go on naming no class":  {stored: "Ingress", object: "Ingress metadata: {labels: {a: b}}"},
		"a listed Gateway class passes":        {object: "Gateway spec: {gatewayClassName: hostfence}"},
		"the legacy annotation names it alone": {object: "Ingress metadata: {annotations: {kubernetes.io/ingress.class: public}}"},
		"the legacy annotation is judged": {
			object: "Ingress metadata: {annotations: {kubernetes.io/ingress.class: inner}}", want: []string{"metadata.annotations[kubernetes.io/ingress.class]" + inner},
		},
		"an update may not drop its class": {
			stored: "Ingress spec: {ingressClassName: public}", object: "Ingress",
			want: []string{`spec.ingressClassName: IngressClassNotAllowed: tenant "red" may not leave it unset. Allowed: "public". The rule is ingressClasses in the Tenant. (defaultable)`},
		},
		"another Gateway class is refused": {
			object: "Gateway spec: {gatewayClassName: public}",
			want:   []string{`spec.gatewayClassName: GatewayClassNotAllowed: tenant "red" may not use "public". Allowed: "hostfence". The rule is gatewayClasses in the Tenant.`},
		},
	})
}

func TestPriorityClasses(t *testing.T) {
	const norm = `.priorityClassName: PriorityClassNotAllowed: tenant "red" may not use "norm". Allowed: "normal", "low". The rule is podPriorityClasses in the Tenant.`
	judgeAll(t, "podPriorityClasses: {allowed: [normal, low]}", map[string]write{
		"a listed class passes":              {object: pod("priorityClassName: low")},
		"a part of a listed name is refused": {object: pod("priorityClassName: norm"), want: []string{"spec" + norm}},
		"a template without a class passes":  {object: deployment("")},
		"the empty entry admits no class":    {rules: `podPriorityClasses: {allowed: [""]}`, object: pod("")},
		"an update may keep its class":       {stored: deployment("priorityClassName: high"), object: deployment("priorityClassName: high")},
		"an update may not take another": {
			stored: deployment("priorityClassName: high"), object: deployment("priorityClassName: norm"), want: []string{"spec.template.spec" + norm},
		},
		"a Pod without a class may get the default": {
			object: pod(""),
			want:   []string{`spec.priorityClassName: PriorityClassNotAllowed: tenant "red" may not leave it unset. Allowed: "normal", "low". The rule is podPriorityClasses in the Tenant. (defaultable)`},
		},
	})
}

func TestSystemPriorityClasses(t *testing.T) {
	const (
		critical = "priorityClassName: system-cluster-critical"
		denial   = `.priorityClassName: PriorityClassNotAllowed: tenant "red" may not use "system-cluster-critical". Allowed: a class that does not begin with "system-". ` +
			`To permit it, the Tenant needs spec.podPriorityClasses.allowed: ["", "system-cluster-critical"].`
	)
	judgeAll(t, "", map[string]write{
		"another class passes":          {object: pod("priorityClassName: systemic")},
		"a system class is refused":     {object: pod(critical), want: []string{"spec" + denial}},
		"privileged does not permit it": {rules: "podSecurity: {level: privileged}", object: pod(critical), want: []string{"spec" + denial}},
		"an empty list does not":        {rules: "podPriorityClasses: {allowed: []}", object: pod(critical), want: []string{"spec" + denial}},
		"listing it permits it":         {rules: `podPriorityClasses: {allowed: ["", system-cluster-critical]}`, object: pod(critical)},
		"an update may keep it":         {stored: deployment(critical), object: deployment(critical)},
		"an update may not add it":      {stored: deployment(""), object: deployment(critical), want: []string{"spec.template.spec" + denial}},
	})
}

func TestRuntimeClasses(t *testing.T) {
	denial := func(path, what string) []string {
		return []string{path + `.runtimeClassName: RuntimeClassNotAllowed: tenant "red" may not ` + what + `. Allowed: "kata", "gvisor". The rule is runtimeClasses in the Tenant.`}
	}
	judgeAll(t, "runtimeClasses: {allowed: [kata, gvisor]}", map[string]write{
		"a listed class passes":             {object: pod("runtimeClassName: gvisor")},
		"without the rule any class passes": {rules: "desc: red", object: pod("runtimeClassName: runc")},
		"another is refused":                {object: pod("runtimeClassName: kat"), want: denial("spec", `use "kat"`)},
		"none is refused":                   {object: pod(""), want: denial("spec", "leave it unset")},
		"in a template too":                 {object: deployment(""), want: denial("spec.template.spec", "leave it unset")},
		"the empty entry admits none":       {rules: "runtimeClasses: {allowed: ['', kata]}", object: pod("")},
		"an update may keep its class":      {stored: deployment("runtimeClassName: runc"), object: deployment("runtimeClassName: runc")},
		"an update may not drop it":         {stored: deployment("runtimeClassName: kata"), object: deployment(""), want: denial("spec.template.spec", "leave it unset")},
	})
}
