package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/export"
	"mcploupe/core/capture"
	"mcploupe/internal/base/files"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/network"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

var exportFormats = map[string]func(context.Context, io.Writer, *capture.Store, secret.Set) error{
	"har":  export.HAR,
	"otlp": export.OTLP,
}

func exportCommand(console *console) *cobra.Command {
	var format, output, collector string
	cmd := &cobra.Command{
		Use:                   "export FILE --format har|otlp [--output FILE] [--otlp URL]",
		Short:                 "Export a capture as HAR or OTLP, or send its spans to a collector",
		Args:                  oneFile,
		DisableFlagsInUseLine: true,
	}
	flags := cmd.Flags()
	flags.StringVar(&format, "format", "", "output `format`: har for browsers, or otlp for OpenTelemetry")
	flags.StringVarP(&output, "output", "o", "", "write to this `file` instead of stdout")
	flags.StringVar(&collector, "otlp", "",
		"send the spans to the OpenTelemetry collector at this `URL`, such as localhost:4318")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if format == "" && collector != "" {
			format = "otlp"
		}
		write := exportFormats[strings.ToLower(format)]
		existing, _ := os.Stat(output)
		switch {
		case write == nil:
			return usage(cmd, "--format must be har or otlp")
		case collector != "" && output == "" && !strings.EqualFold(format, "otlp"):
			return usage(cmd, "--otlp sends spans: to write HAR as well, give --output")
		case existing != nil && !existing.Mode().IsRegular():
			return fmt.Errorf("--output %s is not a regular file; omit --output to write to stdout", output)
		case sameFile(args[0], output):
			return errors.New("--output would overwrite the capture itself")
		}
		store, err := console.openCapture(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		defer func() { _ = store.Close() }()
		ctx := cmd.Context()
		if output != "" && output != "-" {
			err = files.Write(output, func(file *os.File) error { return write(ctx, file, store, console.secrets) })
			if err != nil {
				err = fmt.Errorf("cannot write %s: %w", output, err)
			}
		} else if output == "-" || collector == "" {
			err = write(ctx, console.out, store, console.secrets)
			if network.IsBrokenPipe(err) {
				err = nil
			}
		}
		if err == nil && collector != "" {
			err = sendSpans(ctx, console, collector, store)
		}
		return unlessInterrupted(ctx, err)
	}
	return cmd
}

func sendSpans(ctx context.Context, console *console, collector string, store *capture.Store) error {
	spans, err := export.Send(ctx, collector, store, console.secrets)
	if err != nil {
		return err
	}
	if console.json {
		console.printRaw(rawjson.Set(nil, rawjson.MustEncode(spans), "spans"))
	} else {
		console.printErr(plain, "Sent "+human.Count(spans, "span")+".\n")
	}
	return nil
}
