//go:build unix

package capture

import (
	"errors"
	"os"
	"syscall"
)

// lock keeps a second writer out. A file system without locks is used as it is.
func lock(handle *os.File) error {
	if err := syscall.Flock(int(handle.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return errors.New("another program is recording to it")
	}
	return nil
}
