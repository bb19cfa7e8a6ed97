package job

import "scansh/repl/backend"

// A repeatFilter stands between a scan and a job. It drops every repeat, or else only those that
// the scan causes by starting again. For that it need only keep a log, and read it if the time comes.
type repeatFilter struct {
	visit  func(name []byte) error
	once   *distinct // nil while names pass freely
	log    queue     // the names of tentative pages
	logErr error     // The log is seldom needed, so its failure waits until then.
}

func newRepeatFilter(allowRepeats bool, visit func(name []byte) error) *repeatFilter {
	r := &repeatFilter{visit: visit, log: newQueue()}
	if !allowRepeats {
		r.once = newDistinct(distinctMemory, 0, visit)
	}
	return r
}

// adderFor returns the function to which a page's names must go.
func (r *repeatFilter) adderFor(page *backend.Page) (add func(name []byte) error, err error) {
	switch {
	case r.once != nil:
		return r.once.add, nil
	case page.Restarted && r.logErr != nil:
		return nil, &incompleteError{r.logErr}
	case page.Restarted:
		r.once = newDistinct(distinctMemory, 0, r.visit)
		return r.once.add, r.log.each(r.once.know)
	case page.Tentative:
		return r.logAndVisit, nil
	}
	return r.visit, nil
}

func (r *repeatFilter) logAndVisit(name []byte) error {
	if r.logErr == nil {
		r.logErr = r.log.add(name)
	}
	return r.visit(name)
}

// finish passes on any names that have waited.
func (r *repeatFilter) finish() error {
	if r.once == nil {
		return nil
	}
	return r.once.finish()
}

func (r *repeatFilter) close() {
	r.log.Close()
	if r.once != nil {
		r.once.close()
	}
}
