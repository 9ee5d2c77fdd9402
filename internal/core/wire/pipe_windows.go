package wire

import "os"

// writeWithoutWaiting writes nothing, since any write to a pipe may block on Windows.
func writeWithoutWaiting(*os.File, []byte) (written int) { return 0 }
