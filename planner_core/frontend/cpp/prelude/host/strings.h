// Strings and streams, for an operator's host code. What is written to a stream is not kept.

size_t tileplan_length(const char* text);
int tileplan_compare(const char* a, const char* b);
size_t tileplan_find(const char* text, const char* part, size_t from);
const char* tileplan_join(const char* a, const char* b);
const char* tileplan_part(const char* text, size_t from, size_t length);
const char* tileplan_letter(char letter);
const char* tileplan_digits(long number);
long tileplan_number(const char* text);
const char* tileplan_anyText();

namespace std {

struct string : tileplan_Open {
    using size_type = size_t;
    static constexpr size_t npos = -1;
    string() : text_("") {}
    string(const char* text) : text_(text) {}
    string(const char* text, size_t length) : text_(tileplan_part(text, 0, length)) {}
    const char* c_str() const { return text_; }
    const char* data() const { return text_; }
    size_t size() const { return tileplan_length(text_); }
    size_t length() const { return size(); }
    bool empty() const { return size() == 0; }
    char operator[](size_t index) const { return text_[index]; }
    void clear() { text_ = ""; }
    int compare(const string& other) const { return tileplan_compare(text_, other.text_); }
    size_t find(const string& part, size_t from = 0) const { return tileplan_find(text_, part.text_, from); }
    size_t find(char letter, size_t from = 0) const { return find(tileplan_letter(letter), from); }
    string substr(size_t from, size_t count = npos) const { return tileplan_part(text_, from, count); }
    string& append(const string& other) {
        text_ = tileplan_join(text_, other.text_);
        return *this;
    }
    string& operator+=(const string& other) { return append(other); }
    string& operator+=(char letter) { return append(tileplan_letter(letter)); }
    friend string operator+(const string& a, const string& b) { return tileplan_join(a.text_, b.text_); }
    friend string operator+(const string& a, char b) { return a + tileplan_letter(b); }
    friend bool operator==(const string& a, const string& b) { return tileplan_compare(a.text_, b.text_) == 0; }
    friend bool operator<(const string& a, const string& b) { return tileplan_compare(a.text_, b.text_) < 0; }
    const char* text_;
};

template <class T>
string to_string(T number) {
    if constexpr (__is_integral(T) || __is_enum(T)) {
        return __is_unsigned(T) && static_cast<long>(number) < 0 ? tileplan_anyText() : tileplan_digits(number);
    } else {
        return tileplan_anyText();
    }
}
inline long stol(const string& text) {
    return tileplan_number(text.text_);
}
inline long stoll(const string& text) {
    return stol(text);
}
inline unsigned long stoul(const string& text) {
    return stol(text);
}
inline unsigned long stoull(const string& text) {
    return stol(text);
}
inline int stoi(const string& text) {
    return stol(text);
}
inline int atoi(const char* text) {
    return tileplan_number(text);
}
inline size_t strlen(const char* text) {
    return tileplan_length(text);
}
inline int strcmp(const char* a, const char* b) {
    return tileplan_compare(a, b);
}
inline int strncmp(const char* a, const char* b, size_t length) {
    return strcmp(tileplan_part(a, 0, length), tileplan_part(b, 0, length));
}

struct ostream {
    template <class T>
    ostream& operator<<(const T&) const {
        return const_cast<ostream&>(*this);
    }
};
struct ostringstream : ostream {
    string str() const { return tileplan_anyText(); }
    void str(const string&) {}
};
using stringstream = ostringstream;
constexpr ostream cout, cerr;
constexpr int endl = 0, flush = 0, hex = 0, dec = 0, fixed = 0, boolalpha = 0;

}  // namespace std

using std::atoi, std::strlen, std::strcmp, std::strncmp;
