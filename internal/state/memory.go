package state

import "github.com/aqsh-db/aqsh/internal/ora"

// Memory keeps a session's variables within a limit.
//
// Nothing reports what is freed. Instead growth is added up, and when the sum
// says that the limit could have been crossed, the variables are measured.
type Memory struct {
	// Limit is in bytes. Zero means none.
	Limit int
	// Measure returns the present size of all the session's variables.
	Measure func() int

	estimate int
}

// Grow accounts for n bytes that are about to be stored in a variable.
func (m *Memory) Grow(n int) error {
	if m.estimate += n; m.estimate <= m.Limit {
		return nil
	}
	return m.check(n)
}

// check measures the variables, to see whether n more bytes fit.
func (m *Memory) check(n int) error {
	if m.Limit == 0 {
		return nil
	}
	size := m.Measure() + n
	// A session just under the limit must not be measured at every assignment.
	m.estimate = min(size, m.Limit-m.Limit/16)
	if size > m.Limit {
		return m.Exceeded()
	}
	return nil
}

// Exceeded returns the error for crossing the limit.
func (m *Memory) Exceeded() error {
	return ora.Errorf(4030, "out of process memory: the session's variables would exceed %d bytes", m.Limit)
}
