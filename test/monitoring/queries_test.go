package monitoring

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/VictoriaMetrics/metricsql"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

type alert struct {
	Alert, Expr, For    string
	Labels, Annotations map[string]string
}

func alerts() (all []alert) {
	GinkgoHelper()
	type prometheusRule struct {
		Spec struct{ Groups []struct{ Rules []alert } }
	}
	for _, group := range manifests[prometheusRule]("PrometheusRule", "monitoring/alerts.yaml")[0].Spec.Groups {
		all = append(all, group.Rules...)
	}
	Expect(all).NotTo(BeEmpty())
	return all
}

// A query is an expression and the text that shows its result.
type query struct{ Expr, LegendFormat string }

// expanded fills in the dashboard's variables. tenant is a regex.
func (q query) expanded(tenant string) string {
	return strings.NewReplacer("$__rate_interval", "5m", "$tenant", tenant).Replace(q.Expr)
}

type panel struct {
	Title   string
	Targets []query
}

func panels() []panel {
	GinkgoHelper()
	var dashboard struct{ Panels []panel }
	Expect(json.Unmarshal([]byte(read("config/monitoring/hostfence.json")), &dashboard)).To(Succeed())
	return dashboard.Panels
}

func panelQueries() (all []query) {
	GinkgoHelper()
	for _, p := range panels() {
		all = append(all, p.Targets...)
	}
	Expect(all).NotTo(BeEmpty())
	return all
}

var shownLabel = regexp.MustCompile(`\$labels\.(\w+)|\{\{(\w+)\}\}`)

// check fails unless each selector matches a series, each series has the labels that
// it is grouped by, and the text shows only those.
func (q query) check(known []series) error {
	expr, err := metricsql.Parse(q.expanded(".*"))
	if err != nil {
		return err
	}
	var grouping []string
	var selectors []*metricsql.MetricExpr
	metricsql.VisitAll(expr, func(e metricsql.Expr) {
		switch e := e.(type) {
		case *metricsql.AggrFuncExpr:
			grouping = append(grouping, e.Modifier.Args...)
		case *metricsql.MetricExpr:
			selectors = append(selectors, e)
		}
	})
	for _, selector := range selectors {
		i := slices.IndexFunc(known, func(s series) bool { return s.matches(selector.LabelFilterss[0]) })
		if i < 0 {
			return fmt.Errorf("no series matches %s", selector.AppendString(nil))
		}
		for _, label := range grouping {
			if _, found := known[i][label]; !found {
				return fmt.Errorf("%s has no label %s", known[i]["__name__"], label)
			}
		}
	}
	for _, match := range shownLabel.FindAllStringSubmatch(q.LegendFormat, -1) {
		if label := match[1] + match[2]; !slices.Contains(grouping, label) {
			return fmt.Errorf("the result has no label %s", label)
		}
	}
	return nil
}

func (s series) matches(filters []metricsql.LabelFilter) bool {
	for _, f := range filters {
		value, found := s[f.Label]
		equal := value == f.Value
		if f.IsRegexp {
			equal = must(metricsql.CompileRegexpAnchored(f.Value)).MatchString(value)
		}
		if !found || equal == f.IsNegative {
			return false
		}
	}
	return true
}
