package network

import (
	"errors"
	"slices"
)

// IsRefused reports whether nothing listens at the address that was dialled.
func IsRefused(err error) bool { return isAny(err, refusedErrors) }

// IsReset reports whether the peer ended a connection abruptly.
func IsReset(err error) bool { return isAny(err, resetErrors) }

// IsBrokenPipe reports whether a write failed because the reader has gone.
func IsBrokenPipe(err error) bool { return isAny(err, brokenPipeErrors) }

func isAny(err error, targets []error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}
