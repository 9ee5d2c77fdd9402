package suite

import "fmt"

// Tally counts the outcomes of a number of calls, such as "3 passed, 1 failed, 2 not run".
func Tally(passed, failed, total int) string {
	text := fmt.Sprintf("%d passed, %d failed", passed, failed)
	if notRun := total - passed - failed; notRun > 0 {
		text += fmt.Sprintf(", %d not run", notRun)
	}
	return text
}
