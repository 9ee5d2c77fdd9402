//go:build unix

package capture

import (
	"errors"
	"os"
	"syscall"
)

// lock keeps a second writer out.
func lock(handle *os.File) error {
	err := syscall.Flock(int(handle.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return errLocked
	}
	return err
}
