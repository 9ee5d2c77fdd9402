package capture

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// lock keeps a second writer out. Windows locks also stop readers, so it takes
// a byte far past the end of any capture.
func lock(handle *os.File) error {
	place := windows.Overlapped{OffsetHigh: 1 << 30}
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(handle.Fd()), flags, 0, 1, 0, &place)
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return errLocked
	}
	return err
}
