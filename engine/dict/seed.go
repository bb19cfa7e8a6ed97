package dict

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math/bits"
	"strings"
)

// A Seed is the key of the hash function. It alone decides which bucket a name falls in.
type Seed [16]byte

// DefaultSeed is an ordinary key, picked because the tutorial's cursors come out under it.
var DefaultSeed = Seed{15: 0x18}

// ParseSeed reads up to 32 hexadecimal digits, padded with zeros on the left, or the word "random".
// It also reads valkey:TEXT, for the key that valkey-server --hash-seed TEXT hashes with.
func ParseSeed(text string) (seed Seed, err error) {
	if prefix, hashSeed, _ := strings.Cut(text, ":"); strings.EqualFold(prefix, "valkey") && hashSeed != "" {
		digest := sha256.Sum256([]byte(hashSeed))
		return Seed(digest[:len(seed)]), nil
	}
	if strings.EqualFold(text, "random") {
		_, err = rand.Read(seed[:])
		return seed, err
	}
	if missing := 2*len(seed) - len(text); missing >= 0 && text != "" {
		if _, err := hex.Decode(seed[:], []byte(strings.Repeat("0", missing)+text)); err == nil {
			return seed, nil
		}
	}
	return Seed{}, errors.New("a seed is 1 to 32 hexadecimal digits, random, or valkey:TEXT")
}

func (s Seed) String() string { return hex.EncodeToString(s[:]) }

// Sum returns SipHash-1-2 of name, the variant that Redis uses: one round a word and two to finish.
func (s *Seed) Sum(name []byte) uint64 {
	k0, k1 := binary.LittleEndian.Uint64(s[:8]), binary.LittleEndian.Uint64(s[8:])
	a, b, c, d := k0^0x736f6d6570736575, k1^0x646f72616e646f6d, k0^0x6c7967656e657261, k1^0x7465646279746573
	rest := name
	for ; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		a, b, c, d = sipRound(a, b, c, d^word)
		a ^= word
	}
	last := uint64(len(name)) << 56
	if len(name) >= 8 {
		last |= binary.LittleEndian.Uint64(name[len(name)-8:]) >> (64 - 8*len(rest))
	} else {
		for i, char := range rest {
			last |= uint64(char) << (8 * i)
		}
	}
	a, b, c, d = sipRound(a, b, c, d^last)
	a, b, c, d = sipRound(sipRound(a^last, b, c^0xff, d))
	return a ^ b ^ c ^ d
}

func sipRound(a, b, c, d uint64) (_, _, _, _ uint64) {
	a += b
	c += d
	b = bits.RotateLeft64(b, 13) ^ a
	d = bits.RotateLeft64(d, 16) ^ c
	a = bits.RotateLeft64(a, 32) + d
	c += b
	return a, bits.RotateLeft64(b, 17) ^ c, bits.RotateLeft64(c, 32), bits.RotateLeft64(d, 21) ^ a
}
