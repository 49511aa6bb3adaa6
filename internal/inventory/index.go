package inventory

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// maxFew is the most values that a set keeps in a slice.
const maxFew = 16

// index maps a key to a set, and keeps no empty sets.
type index[K, V comparable] map[K]set[V]

// set has its values in few until they outgrow it, and from then on in many. Most sets
// have one value, for which a map would take over 250 bytes.
type set[V comparable] struct {
	few  []V
	many sets.Set[V]
}

func (x index[K, V]) add(key K, value V) {
	switch s := x[key]; {
	case s.many != nil:
		s.many.Insert(value)
	case slices.Contains(s.few, value):
	case len(s.few) < maxFew:
		x[key] = set[V]{few: append(s.few, value)}
	default:
		x[key] = set[V]{many: sets.New(s.few...).Insert(value)}
	}
}

func (x index[K, V]) remove(key K, value V) {
	s := x[key]
	delete(s.many, value)
	if s.few = slices.DeleteFunc(s.few, func(each V) bool { return each == value }); len(s.few)+len(s.many) == 0 {
		delete(x, key)
	} else {
		x[key] = s
	}
}

func (x index[K, V]) has(key K) bool {
	_, found := x[key]
	return found
}

// list returns the values in no particular order. They may be the set's own, and must not be changed.
func (s set[V]) list() []V {
	if s.many != nil {
		return s.many.UnsortedList()
	}
	return s.few
}

// all yields the values in no particular order. The set must not change meanwhile.
func (s set[V]) all(yield func(V) bool) {
	for _, value := range s.few {
		if !yield(value) {
			return
		}
	}
	for value := range s.many {
		if !yield(value) {
			return
		}
	}
}
