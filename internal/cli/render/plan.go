package render

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

// These end a chain of deployers in which each makes a new one.
const maxDeployments, maxDepth = 10_000, 50

// plan returns the builds whose objects will be applied. Its first reading of files fills kustomizations, a set
// of folders. It adds what they use to used, which files then skips.
func plan(repo *repository, files *manifest.Input, kustomizations, used map[string]bool) []*build {
	var deployers []manifest.Document
	files.Mentioning(deployerGroups(), func(d manifest.Document) {
		if IsDeployer(d) {
			deployers = append(deployers, d)
		}
	})
	starts := repo.buildOutermost(slices.Sorted(maps.Keys(kustomizations)))
	known := configMaps{files: files, byName: map[string][]configMap{}}
	var queue []*deployment
	for _, b := range starts {
		maps.Copy(used, b.used)
		queue = append(queue, b.discover(&known, b.folder)...)
	}
	for _, d := range deployers {
		if file := manifest.Canonical(d.File); !used[file] {
			plain := &build{repo: repo, file: file}
			starts, queue = append(starts, plain), append(queue, plain.deploymentsOf(d, filepath.Dir(file))...)
		}
	}
	deploy(queue, &known)
	return applied(starts)
}

// buildOutermost builds the folders whose kustomization no other includes, and one from each cycle, for its error.
func (r *repository) buildOutermost(folders []string) (builds []*build) {
	included, reached := map[string]bool{}, map[string]bool{}
	for _, folder := range folders {
		for _, path := range r.referencesOf(folder) {
			r.reach(path, included)
		}
	}
	for _, isIncluded := range []bool{false, true} {
		for _, folder := range folders {
			if reached[folder] || included[folder] != isIncluded {
				continue
			}
			if b := runBuild(r, folder, nil); !isIncluded || len(b.errs) > 0 {
				builds = append(builds, b)
				maps.Copy(reached, b.used)
			}
		}
	}
	return builds
}

// discover notes the ConfigMaps among the build's objects, and returns what the deployers among them deploy.
func (b *build) discover(known *configMaps, cluster string) (found []*deployment) {
	b.mentioning(append(deployerGroups(), "kind: ConfigMap"), func(d manifest.Document) {
		known.add(d, cluster)
		if IsDeployer(d) {
			found = append(found, b.deploymentsOf(d, cluster)...)
		}
	}, nil)
	return found
}

// deploy builds each deployment once, and those that the results hold. Those are followed once for each cluster,
// since two clusters may deploy the same folder of deployers and give them different variables.
func deploy(queue []*deployment, known *configMaps) {
	done, followed := map[string]*build{}, map[[2]string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		d := queue[0]
		// A later build may yet give the ConfigMap that is missing.
		if d.variables = known.variablesOf(d); d.variables.incomplete && d.waits < 3 {
			d.waits++
			queue = append(queue, d)
			continue
		}
		key := fmt.Sprint(d.identity, d.folder, d.variables)
		if done[key] == nil && (len(done) == maxDeployments || d.parent.depth == maxDepth) {
			problem := fmt.Sprintf("this is over the limit of %d folders to deploy, or of %d deployers in a chain; look for a cycle, or check fewer at once", maxDeployments, maxDepth)
			d.parent.errs = append(d.parent.errs, &manifest.Error{Position: d.by.Position, Problem: problem})
			continue
		} else if done[key] == nil {
			done[key] = runBuild(d.parent.repo, d.folder, d)
		}
		if inCluster := [2]string{key, d.cluster}; !followed[inCluster] {
			followed[inCluster], queue = true, append(queue, done[key].discover(known, d.cluster)...)
		}
		d.parent.deploys = append(d.parent.deploys, done[key])
	}
}

// follow returns the builds that b deploys, directly or not, and that are not yet seen. It adds their files to used.
func (b *build) follow(seen map[*build]bool, used map[string]bool) (found []*build) {
	for _, next := range b.deploys {
		if !seen[next] {
			seen[next] = true
			maps.Copy(used, next.used)
			found = append(append(found, next), next.follow(seen, used)...)
		}
	}
	return found
}

// applied returns the starts that nothing deploys, and all that they deploy. A start that is deployed gives way to
// that build of it. Flux's bootstrap deploys itself, so such a start is followed before it gives way, and any other cycle last.
func applied(starts []*build) (all []*build) {
	perhapsDeployed, seen := map[string]bool{}, map[*build]bool{}
	for _, b := range starts {
		b.follow(seen, perhapsDeployed)
	}
	outermost := slices.DeleteFunc(slices.Clone(starts), func(b *build) bool { return perhapsDeployed[b.file] })
	bootstraps := slices.DeleteFunc(slices.Clone(starts), func(b *build) bool {
		return !slices.ContainsFunc(b.deploys, func(next *build) bool { return next.used[b.file] })
	})
	deployed, seen := map[string]bool{}, map[*build]bool{}
	for _, b := range slices.Concat(outermost, bootstraps, starts) {
		if !deployed[b.file] {
			all = append(all, b.follow(seen, deployed)...)
		}
	}
	return append(slices.DeleteFunc(starts, func(b *build) bool { return deployed[b.file] }), all...)
}
