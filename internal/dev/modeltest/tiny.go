package modeltest

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// TinyWord is what the tiny model writes in every text of an answer.
const TinyWord = "ok"

// The shape of the tiny model. Its tokens are three special ones, the 256 bytes, and a space.
const (
	width      = 32
	firstByte  = 3
	endOfText  = 2
	vocabulary = firstByte + 256 + 1
)

// tinyModel returns a GGUF file of about 100 kB. Its one layer is all zeros, so the next token
// depends on the last alone. It goes from a quotation mark through TinyWord to another, and
// otherwise ends what it can. The server's grammar supplies the rest of the JSON.
func tinyModel() []byte {
	embedding := make([]float32, vocabulary*width)
	output := make([]float32, vocabulary*width)
	for token := range vocabulary {
		embedding[token*width] = 1
	}
	output[endOfText*width] = 9
	for b, liking := range map[byte]float32{'}': 6, ']': 6, '"': 3} {
		output[(firstByte+int(b))*width] = liking
	}
	chain := `"` + TinyWord + `"`
	for i := 1; i < len(chain); i++ {
		embedding[(firstByte+int(chain[i-1]))*width+i] = 1
		output[(firstByte+int(chain[i]))*width+i] = 15
	}

	tokens := []string{"<unk>", "<s>", "</s>"}
	const normal, unknown, control, rawByte = 1, 2, 3, 6
	kinds := []int32{unknown, control, control}
	for b := range 256 {
		tokens = append(tokens, fmt.Sprintf("<0x%02X>", b))
		kinds = append(kinds, rawByte)
	}
	tokens = append(tokens, "▁")
	kinds = append(kinds, normal)

	var g gguf
	g.setting("general.architecture", "llama")
	g.setting("general.file_type", uint32(0))
	g.setting("llama.context_length", uint32(1<<17))
	g.setting("llama.embedding_length", uint32(width))
	g.setting("llama.feed_forward_length", uint32(width))
	g.setting("llama.block_count", uint32(1))
	g.setting("llama.attention.head_count", uint32(1))
	g.setting("llama.attention.head_count_kv", uint32(1))
	g.setting("llama.attention.layer_norm_rms_epsilon", float32(1e-5))
	g.setting("tokenizer.ggml.model", "llama")
	g.setting("tokenizer.ggml.tokens", tokens)
	g.setting("tokenizer.ggml.scores", make([]float32, vocabulary))
	g.setting("tokenizer.ggml.token_type", kinds)

	ones := make([]float32, width)
	for i := range ones {
		ones[i] = 1
	}
	g.tensor("token_embd", embedding)
	g.tensor("output", output)
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		g.tensor(name, ones)
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		g.tensor("blk.0."+name, make([]float32, width*width))
	}
	return g.bytes()
}

// A gguf is a file of that format, version 3, in the making.
type gguf struct {
	settings, tensors, weights bytes.Buffer
	settingCount, tensorCount  uint64
}

// GGUF's numbers for the types of settings.
const (
	typeUint32  uint32 = 4
	typeInt32   uint32 = 5
	typeFloat32 uint32 = 6
	typeString  uint32 = 8
	typeArray   uint32 = 9
)

func (g *gguf) setting(name string, value any) {
	g.settingCount++
	switch value := value.(type) {
	case string:
		write(&g.settings, name, typeString, value)
	case uint32:
		write(&g.settings, name, typeUint32, value)
	case float32:
		write(&g.settings, name, typeFloat32, value)
	case []int32:
		write(&g.settings, name, typeArray, typeInt32, uint64(len(value)), value)
	case []float32:
		write(&g.settings, name, typeArray, typeFloat32, uint64(len(value)), value)
	case []string:
		write(&g.settings, name, typeArray, typeString, uint64(len(value)))
		for _, text := range value {
			write(&g.settings, text)
		}
	}
}

// tensor adds one row, or a matrix of rows. A row's length keeps the weights aligned.
func (g *gguf) tensor(name string, weights []float32) {
	const float32Tensor = uint32(0)
	shape := []uint64{width}
	if len(weights) > width {
		shape = append(shape, uint64(len(weights)/width))
	}
	g.tensorCount++
	write(&g.tensors, name+".weight", uint32(len(shape)), shape, float32Tensor, uint64(g.weights.Len()))
	write(&g.weights, weights)
}

func (g *gguf) bytes() []byte {
	const version, alignment = uint32(3), 32
	var file bytes.Buffer
	write(&file, []byte("GGUF"), version, g.tensorCount, g.settingCount, g.settings.Bytes(), g.tensors.Bytes())
	write(&file, make([]byte, -file.Len()&(alignment-1)), g.weights.Bytes())
	return file.Bytes()
}

func write(to *bytes.Buffer, values ...any) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			write(to, uint64(len(text)), []byte(text))
		} else if err := binary.Write(to, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
}
