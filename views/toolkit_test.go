package views

import (
	"os"
	"testing"
	"time"

	"mcploupe/internal/dev/mcptest"
)

func TestCacheLifeIsFynesOwnVariable(t *testing.T) {
	if os.Getenv("FYNE_CACHE") == "" {
		mcptest.Equal(t, "Fyne's default", cacheLife, time.Minute)
	}
}
