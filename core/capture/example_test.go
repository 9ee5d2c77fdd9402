package capture_test

import (
	"fmt"
	"log"

	"mcploupe/core/capture"
)

// This example lists the messages in a capture file.
func Example() {
	store, err := capture.Open("testdata/version1.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = store.Close() }()

	for position := int64(1); position <= store.Len(); position++ {
		record, err := store.Record(position)
		if err != nil {
			log.Fatal(err)
		}
		if record.Kind == capture.KindMessage {
			fmt.Printf("%d %s %s\n", record.Seq, record.Dir, record.Raw)
		}
	}
	// Output:
	// 4 to-server {"jsonrpc":"2.0","id":1,"method":"ping"}
	// 6 to-client {"jsonrpc":"2.0","id":1,"result":{"n":1.10}}
}
