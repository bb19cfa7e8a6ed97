package engine

// MemoryUsage returns the bytes that the key's name and value take. It reads every element.
func (k *Key) MemoryUsage() int {
	store := k.db.engine.store
	size := len(store.Bytes(k.ref))
	if k.Deadline() != NoDeadline {
		size += timerCost
	}
	o := k.object()
	if o == nil {
		return size
	}
	size += objectSize
	if o.body != nil {
		return size + o.body.memory(store)
	}
	const bucketSize = 4
	shape := o.table.Shape()
	size += (shape.Size + shape.OldSize) * bucketSize
	for ref := range o.table.All() {
		size += len(store.Bytes(ref))
	}
	if o.order != nil {
		size += o.table.Len() * rankedSize
	}
	return size
}
