package job

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"encoding/hex"
	"hash"

	"scansh/engine"
)

// digestBytes leaves no real chance that two different values agree.
const digestBytes = 16

// showDigests prints rows that depend only on name, type, content and having a TTL. A value with an order
// is hashed as it comes. For any other, the hashes of its distinct elements are combined by XOR.
func (sh *shower) showDigests(ctx context.Context, items []*item) error {
	inOrder := map[*gathering]hash.Hash{}
	var framed []byte
	var element [sha256.Size]byte
	record := func(g *gathering, words [][]byte) []byte {
		text := words[0] // Where a string is cut into pieces must not matter.
		if g.kind != engine.String {
			framed = appendFramed(framed[:0], words)
			text = framed
		}
		if g.kind.Facts().Scan != "" {
			element = sha256.Sum256(text)
			return element[:digestBytes]
		}
		if inOrder[g] == nil {
			inOrder[g] = sha256.New()
		}
		inOrder[g].Write(text)
		return nil
	}
	return sh.gather(ctx, items, record, func(g *gathering) error {
		digest := make([]byte, digestBytes)
		if h := inOrder[g]; h != nil {
			digest = h.Sum(nil)[:digestBytes]
		}
		err := g.each(ctx, func(record []byte) { subtle.XORBytes(digest, digest, record) })
		if err == nil {
			sh.printDigest(g.item, hex.AppendEncode(nil, digest))
		}
		return err
	})
}

// appendFramed joins words so that no other words give the same bytes.
func appendFramed(dst []byte, words [][]byte) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(words)))
	for _, word := range words {
		dst = binary.AppendUvarint(dst, uint64(len(word)))
		dst = append(dst, word...)
	}
	return dst
}

func (sh *shower) printDigest(it *item, digest []byte) {
	sh.shown++
	if sh.out.IsPretty() {
		row := it.row()
		row.Value = digest
		sh.out.Prose(sh.out.Painter.DigestRow(row))
		return
	}
	sh.table.Word(it.name) // diff prints no line of a file that is not text.
	sh.table.Text([]byte(it.typeName))
	sh.table.Flag(it.ttl() != noTTL)
	sh.table.Text(digest)
	sh.table.EndRow()
}
