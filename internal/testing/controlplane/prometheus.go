package controlplane

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"

	"github.com/prometheus/common/model"
)

// Prometheus is a real one, which runs until the control plane stops.
type Prometheus struct {
	address string
	process *process
}

// StartPrometheus runs Prometheus with that configuration. It installs it into bin/ if the machine has none. It may not answer yet when this returns.
func (cp *ControlPlane) StartPrometheus(ctx context.Context, config string) (*Prometheus, error) {
	const name = "prometheus"
	path, err := program{name: name, conda: name, install: fromDebian(name, "usr/bin/"+name)}.find(ctx)
	if err != nil {
		return nil, err
	}
	p, file := &Prometheus{}, cp.path("%s.yaml", name)
	if err := errors.Join(cp.reserve(&p.address), os.WriteFile(file, []byte(config), 0o600)); err != nil {
		return nil, err
	}
	p.process, err = cp.spawn(name, path, nil, "--config.file="+file, "--web.listen-address="+p.address, "--storage.tsdb.path="+cp.path("%s-data", name))
	if err != nil {
		return nil, err
	}
	cp.onStop(p.process.stop)
	return p, nil
}

// Query evaluates an expression now.
func (p *Prometheus) Query(ctx context.Context, expression string) (model.Vector, error) {
	text, err := get(ctx, "http://"+p.address+"/api/v1/query?query="+url.QueryEscape(expression))
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, tail(p.process.logFile))
	}
	var answer struct{ Data struct{ Result model.Vector } }
	err = json.Unmarshal(text, &answer)
	return answer.Data.Result, err
}
