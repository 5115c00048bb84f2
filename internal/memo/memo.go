// Package memo remembers what a function gave for each key, so that no work is done twice.
package memo

import "sync"

// A Map holds one value for each key. The zero Map is empty, and several goroutines may use one.
type Map[K comparable, V any] struct {
	mu    sync.Mutex
	cells map[K]*cell[V]
}

type cell[V any] struct {
	once  sync.Once
	value V
}

// Get returns the value for a key. Only the first caller's work is done, and the others wait for it.
// That work may ask for other keys, and not for its own.
func (m *Map[K, V]) Get(key K, work func() V) V {
	c := m.cell(key)
	c.once.Do(func() { c.value = work() })
	return c.value
}

func (m *Map[K, V]) cell(key K) *cell[V] {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.cells[key]
	if c == nil {
		if m.cells == nil {
			m.cells = map[K]*cell[V]{}
		}
		c = new(cell[V])
		m.cells[key] = c
	}
	return c
}
