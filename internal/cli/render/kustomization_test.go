package render

import "testing"

func TestWhatIsRemote(t *testing.T) {
	for path, want := range map[string]bool{
		"HTTPS://example.com/a": true, "ssh://example.com/a/b": true, "git@example.com:a/b": true, "git@\nexample.com:a/b": true,
		"github.com/a/b?ref=v1": true, "gİthub.com/a/b": true,
		"../base": false, "http/route.yaml": false, "icon@2x.png": false, "./github.com/a/b": false,
	} {
		if isRemote(path) != want {
			t.Errorf("%q: want %v", path, want)
		}
	}
}
