package server

import "fmt"

const (
	// maxOpenMessages and maxOpenBytes bound the requests of one client that are being handled at once.
	// Its notifications have the same limits, apart, so that it can still cancel a request.
	maxOpenMessages = 10_000
	maxOpenBytes    = 256 << 20
)

// load counts the messages that are being handled. The peer's lock guards it.
type load struct{ count, bytes int }

// add counts a message, or else returns the limit that has been reached.
func (l *load) add(size int) (reached string) {
	switch {
	case l.count >= maxOpenMessages:
		return fmt.Sprint(maxOpenMessages)
	case l.bytes >= maxOpenBytes:
		return fmt.Sprintf("%d MiB of", maxOpenBytes>>20)
	}
	l.count++
	l.bytes += size
	return ""
}

func (l *load) remove(size int) {
	l.count--
	l.bytes -= size
}
