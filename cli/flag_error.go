package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// explainFlagError says what a flag takes, in place of strconv's error.
func explainFlagError(_ *cobra.Command, err error) error {
	invalid, isInvalid := errors.AsType[*pflag.InvalidValueError](err)
	_, fromStrconv := errors.AsType[*strconv.NumError](err)
	if !isInvalid || !fromStrconv {
		return err
	}
	flag := invalid.GetFlag()
	reason := "is not a whole number such as " + flag.DefValue
	switch {
	case flag.Value.Type() == "bool":
		reason = "is not true or false"
	case errors.Is(err, strconv.ErrRange):
		reason = "is out of range; give a number such as " + flag.DefValue
	}
	return fmt.Errorf("--%s: %q %s", flag.Name, invalid.GetValue(), reason)
}
