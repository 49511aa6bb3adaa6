// Package wording has the phrases that messages of several subjects share.
package wording

import "fmt"

// AndMore ends a list that leaves out that many items, as in "a, b and 3 more". It is empty unless omitted is above zero.
func AndMore(omitted int) string {
	if omitted <= 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", omitted)
}
