package wording

import "testing"

func TestAndMore(t *testing.T) {
	for omitted, want := range map[int]string{-2: "", 0: "", 1: " and 1 more"} {
		if got := AndMore(omitted); got != want {
			t.Errorf("%d omitted: got %q, want %q", omitted, got, want)
		}
	}
}
