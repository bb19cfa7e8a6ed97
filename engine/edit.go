package engine

// Edit returns the value of an existing string key, for the caller to change in place. From then on
// its encoding is raw. A caller that does change it must call Touch.
func (k *Key) Edit() []byte {
	if k.object() == nil {
		k.setEncoding(edited)
	}
	return k.Text()
}
