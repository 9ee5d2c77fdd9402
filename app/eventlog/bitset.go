package eventlog

import "math/bits"

// groupSize is how many numbers share a count. Goroutines may change different groups of a set at once.
const groupSize = 4096

// bitset is a set of small numbers. It can find the nth member, and a member's index.
type bitset []bitGroup

type bitGroup struct {
	count int
	words [groupSize / 64]uint64
}

// newBitset returns an empty set with capacity for the numbers below size.
func newBitset(size int) bitset { return make(bitset, size/groupSize+1) }

func (b bitset) has(number int) bool {
	return number/groupSize < len(b) && b[number/groupSize].words[number%groupSize/64]&(1<<(number%64)) != 0
}

func (b *bitset) set(number int, present bool) {
	if b.has(number) == present {
		return
	}
	for number/groupSize >= len(*b) {
		*b = append(*b, bitGroup{})
	}
	group := &(*b)[number/groupSize]
	group.words[number%groupSize/64] ^= 1 << (number % 64)
	if present {
		group.count++
	} else {
		group.count--
	}
}

func (b bitset) len() (count int) {
	for i := range b {
		count += b[i].count
	}
	return count
}

// countCommon counts the numbers from one up to another that are in both sets.
func (b bitset) countCommon(other bitset, from, to int) (count int) {
	to = min(to, len(b)*groupSize, len(other)*groupSize)
	for from < to {
		width := min(to-from, 64-from%64)
		group, word := from/groupSize, from%groupSize/64
		common := b[group].words[word] & other[group].words[word]
		count += bits.OnesCount64(common >> (from % 64) << (64 - width))
		from += width
	}
	return count
}

// index returns how many members come before a member, or -1 for any other number.
func (b bitset) index(number int) int {
	if !b.has(number) {
		return -1
	}
	index := b[:number/groupSize].len()
	words := b[number/groupSize].words[:number%groupSize/64+1]
	for _, word := range words {
		index += bits.OnesCount64(word)
	}
	return index - bits.OnesCount64(words[len(words)-1]>>(number%64))
}

// at is the reverse of index.
func (b bitset) at(index int) (number int, ok bool) {
	for i := 0; i < len(b) && index >= 0; i++ {
		if index >= b[i].count {
			index -= b[i].count
			continue
		}
		for j, word := range &b[i].words {
			if count := bits.OnesCount64(word); index >= count {
				index -= count
				continue
			}
			for range index {
				word &= word - 1
			}
			return i*groupSize + j*64 + bits.TrailingZeros64(word), true
		}
	}
	return 0, false
}
