package files

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// maxRenameWait is how long a file may stay open in a reader, such as another window or a virus scanner.
const maxRenameWait = 2 * time.Second

// rename waits for the readers of the old file, since Windows does not replace a file that is open.
func rename(from, to string) error {
	deadline := time.Now().Add(maxRenameWait)
	for {
		err := os.Rename(from, to)
		if !errors.Is(err, windows.ERROR_ACCESS_DENIED) && !errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s is read-only, or open in another program: %w", to, err)
		}
		time.Sleep(10 * time.Millisecond)
	}
}
