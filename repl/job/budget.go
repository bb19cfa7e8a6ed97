package job

import "context"

// replyBudget returns how many bytes of replies may wait on the server at once. They count toward its
// memory limit, so a full cache evicts keys to make room for them.
func (a *asker) replyBudget() int64 {
	const (
		least = 32 << 10
		most  = 3 << 20 // Sizes are estimates, and some servers hang up on a client that is owed 8 MB.
	)
	about := a.session.Backend.About()
	switch {
	case !about.Remote, about.MemoryKnown && about.MaxMemory == 0:
		return most
	case !about.MemoryKnown:
		return least
	}
	spare := (about.MaxMemory - about.UsedMemory) / 16 // Other clients are filling it too.
	negligible := about.MaxMemory / 3000
	return min(max(least, spare, negligible), most)
}

// withinBudget returns how many of the first subjects have replies that fit a budget, and at least one.
func withinBudget[T any](budget int64, subjects []T, cost func(T) int64) int {
	for i, subject := range subjects {
		budget -= cost(subject)
		if budget < 0 {
			return max(i, 1)
		}
	}
	return len(subjects)
}

// askWithinBudget is ask for lookups whose replies may be large. cost estimates their bytes.
func askWithinBudget[T any](ctx context.Context, a *asker, subjects []T, cost func(T) int64, lookups ...lookup[T]) error {
	budget := a.replyBudget()
	for len(subjects) > 0 {
		n := withinBudget(budget, subjects, cost)
		if err := ask(ctx, a, subjects[:n], lookups...); err != nil {
			return err
		}
		subjects = subjects[n:]
	}
	return nil
}

// pagesWithinBudget returns how many pages of so many bytes may be under way at once.
func (a *asker) pagesWithinBudget(bytes int64) int { return int(max(1, a.replyBudget()/max(1, bytes))) }
