// A Swoop bot. It gives each legal move a score, and makes the best. Start by changing `score`.
//
// It reads one JSON request from each line of stdin, and writes one line in reply; the fields are
// in docs/protocol.md. A card is its rank: ace 1 to king 13, and joker 14. Debug with log.Println.
package main

import (
	"encoding/json"
	"os"
)

type Move struct {
	Kind   string `json:"kind"`
	Rank   int    `json:"rank"`
	Hand   int    `json:"hand"`
	FaceUp int    `json:"face_up"`
}

type Rules struct {
	SwoopRanks []int `json:"swoop_ranks"`
	SwoopSet   int   `json:"swoop_set"`
}

// Add any other field of the protocol that you need.
type Request struct {
	Type   string
	ID     int
	Rules  Rules
	Params map[string]float64
	Hand   []int
	Pile   []int
	Legal  []Move
}

func times(cards []int, rank int) (found int) {
	for _, card := range cards {
		if card == rank {
			found++
		}
	}
	return
}

func param(hello Request, name string) float64 {
	value, found := hello.Params[name]
	if !found {
		panic("bot.yaml has no parameter " + name)
	}
	return value
}

func score(move Move, turn, hello Request) float64 {
	switch {
	case move.Kind == "flip" && (len(turn.Pile) == 0 || turn.Pile[len(turn.Pile)-1] >= 12):
		return 60 // a blind card is safe on a high pile or none
	case move.Kind == "flip":
		return -2
	case move.Kind != "play":
		return -3
	case times(hello.Rules.SwoopRanks, move.Rank) > 0:
		return param(hello, "swoop_card")
	}
	// Clear the pile if you can. Otherwise shed high cards, and dig for the mystery cards.
	count := move.Hand + move.FaceUp
	total := float64(3*move.Rank+count) + param(hello, "face_up")*float64(move.FaceUp)
	if times(turn.Pile, move.Rank)+count >= hello.Rules.SwoopSet {
		total += param(hello, "swoop")
	}
	return total
}

func choose(turn, hello Request) Move {
	best := turn.Legal[0]
	for _, move := range turn.Legal {
		if score(move, turn, hello) > score(best, turn, hello) {
			best = move
		}
	}
	return best
}

func main() {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var hello Request
	for {
		var request Request
		if requests.Decode(&request) != nil {
			return
		}
		reply := map[string]any{"type": "bye", "id": request.ID}
		switch request.Type {
		case "hello":
			hello, reply["type"] = request, "ready"
		case "turn":
			reply["type"], reply["move"] = "move", choose(request, hello)
		}
		replies.Encode(reply)
	}
}
