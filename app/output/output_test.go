package output

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"mcploupe/core/schema"
	"mcploupe/internal/dev/mcptest"
)

func TestImages(t *testing.T) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 3, 2))); err != nil {
		t.Fatal(err)
	}
	const afterHeader = 33
	good := encoded.Bytes()
	huge := slices.Clone(good)
	binary.BigEndian.PutUint32(huge[16:], 1<<28)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))

	for says, data := range map[string][]byte{
		"B · 3×2":         slices.Concat(good[:afterHeader], []byte("\x00\x00\x00\x01iCCPxBAD!"), good[afterHeader:]),
		"cannot be shown": good[:len(good)-20],
		"past the limit":  huge,
	} {
		block := imageBlocks(data)[0]
		if !strings.Contains(block.Label+block.Remark, says) || (block.Image == nil) == (block.Remark == "") || !bytes.Equal(block.Data, data) {
			t.Errorf("want %q, got %q and %q", says, block.Label, block.Remark)
		}
	}
}

func imageBlocks(images ...[]byte) []Block {
	var contents []schema.Content
	for _, data := range images {
		encoded := base64.StdEncoding.EncodeToString(data)
		contents = append(contents, schema.Content{Type: schema.ContentImage, MIMEType: "image/png", Data: encoded})
	}
	return Builder{}.Contents(contents)
}

// claiming returns a PNG with the data of one pixel, so that decoding any larger size fails quickly.
func claiming(t *testing.T, width, height uint32) []byte {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	data := encoded.Bytes()
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func TestThePixelsOfPreviewsAreLimited(t *testing.T) {
	const triedToDecode = "cannot be shown"
	largest := claiming(t, 8000, 5000)
	dot := claiming(t, 1, 1)
	images := [][]byte{claiming(t, 8000, 5001), largest, largest, claiming(t, 4000, 5000), dot}
	mcptest.WithinBudget(t, 128<<20, func() {
		blocks := imageBlocks(images...)
		for i, want := range []string{"40 million", triedToDecode, "60 million", triedToDecode, "60 million"} {
			mcptest.Contains(t, blocks[i].Remark, want)
			mcptest.Equal(t, "can be saved", bytes.Equal(blocks[i].Data, images[i]), true)
		}
		mcptest.Equal(t, "the next result has a preview", imageBlocks(dot)[0].Image != nil, true)
	})
}

func TestOtherContent(t *testing.T) {
	blocks := Builder{}.Contents([]schema.Content{
		schema.Text(`{"a":1}`),
		{Type: schema.ContentResource, Resource: &schema.ResourceContents{URI: "x://y", MIMEType: "text/../../x", Blob: new("AAE=")}},
		{Type: schema.ContentAudio, Data: "!"},
		{Type: "hologram"},
	})
	if blocks[0].Tree == nil || blocks[1].Extension != ".bin" ||
		!strings.Contains(blocks[2].Remark, "not base64") || !strings.Contains(blocks[3].Label, "hologram") {
		t.Errorf("blocks = %+v", blocks)
	}
}

func TestOnlyShownBlocksAreFormatted(t *testing.T) {
	deep := schema.Text(strings.Repeat("[", 700) + strings.Repeat("]", 700))
	mcptest.WithinBudget(t, 128<<20, func() {
		blocks := Builder{}.Contents(slices.Repeat([]schema.Content{deep}, 1000))
		if blocks[MaxShown-1].Tree == nil || blocks[MaxShown].Tree != nil || blocks[MaxShown].Text == nil {
			t.Error("the blocks that are formatted are not those that are shown")
		}
	})
}
