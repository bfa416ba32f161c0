// A small JSON reader, since C++ has none. It expects valid JSON, as the referee sends.
#pragma once
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

struct Json {
    std::string source;             // this value, as it was written
    std::string text;               // of a string, with any escapes left as they are
    std::vector<Json> items;        // of an array, or an object's values
    std::vector<std::string> keys;  // of an object

    long long integer() const { return std::stoll(source); }
    double number() const { return std::stod(source); }
    bool is_true() const { return source == "true"; }
    bool is_null() const { return source == "null"; }

    const Json& operator[](const std::string& key) const {
        for (size_t n = 0; n < keys.size(); n++)
            if (keys[n] == key) return items[n];
        throw std::out_of_range("there is no field " + key);
    }

    static Json parse(const std::string& line) {
        size_t at = 0;
        return value(line, at);
    }

private:
    static char peek(const std::string& line, size_t& at) {  // past any space or separator
        at = line.find_first_not_of(" \t\r\n,:", at);
        return line.at(at);
    }

    static Json value(const std::string& line, size_t& at) {
        Json json;
        char first = peek(line, at);
        size_t start = at++;
        if (first == '{' || first == '[') {
            while (!std::strchr("}]", peek(line, at))) {
                if (first == '{') json.keys.push_back(value(line, at).text);
                json.items.push_back(value(line, at));
            }
            at++;
        } else if (first == '"') {
            while (line.at(at) != '"') at += line[at] == '\\' ? 2 : 1;
            json.text = line.substr(start + 1, at++ - start - 1);
        } else {
            at = line.find_first_of(" \t\r\n,]}", at);
        }
        json.source = line.substr(start, at - start);
        return json;
    }
};
