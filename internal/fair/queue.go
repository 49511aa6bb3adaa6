// Package fair orders work so that a tenant with thousands of items waiting delays another's by only one.
package fair

// Queue hands out one item of each tenant in turn, and a tenant's own items in the order they came.
// The zero value is empty. It is not safe for concurrent use.
type Queue[T any] struct {
	// items has no empty list. An item stays first in its list from Begin to End.
	items map[string][]T
	// ready has each tenant of items, except while it is between Begin and End.
	ready []string
}

// Push adds an item behind the tenant's others.
func (q *Queue[T]) Push(tenant string, item T) {
	if q.items == nil {
		q.items = map[string][]T{}
	}
	if q.Len(tenant) == 0 {
		q.ready = append(q.ready, tenant)
	}
	q.items[tenant] = append(q.items[tenant], item)
}

// Len counts the tenant's items, with one that has begun.
func (q *Queue[T]) Len(tenant string) int { return len(q.items[tenant]) }

// Ready counts the tenants that wait for a turn. Begin and Pop need at least one.
func (q *Queue[T]) Ready() int { return len(q.ready) }

// Begin returns the next tenant's first item. That tenant gets no other turn until End.
func (q *Queue[T]) Begin() (tenant string, item T) {
	tenant, q.ready = q.ready[0], q.ready[1:]
	return tenant, q.items[tenant][0]
}

// End removes the item that Begin returned. If the tenant has more, it waits behind the other tenants.
func (q *Queue[T]) End(tenant string) {
	if rest := q.items[tenant][1:]; len(rest) > 0 {
		q.items[tenant], q.ready = rest, append(q.ready, tenant)
	} else {
		delete(q.items, tenant)
	}
}

// Undo is End for a turn in which nothing was done: the item that Begin returned stays the tenant's first.
func (q *Queue[T]) Undo(tenant string) { q.ready = append(q.ready, tenant) }

// Pop is Begin and End at once.
func (q *Queue[T]) Pop() T {
	tenant, item := q.Begin()
	q.End(tenant)
	return item
}
