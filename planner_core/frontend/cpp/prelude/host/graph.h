// The vendor's data types, shapes, tensors and attributes, as an operator's host code sees them.

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;
using graphStatus = uint32_t;
using Status = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xFFFFFFFF;
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;

enum DataType { TILEPLAN_DATA_TYPES };
enum Format { TILEPLAN_FORMATS };

/// A type of less than a byte has this, plus its bits.
constexpr int kDataTypeSizeBitOffset = 1000;
inline int GetSizeByDataType(DataType type) {
    const int bits = TILEPLAN_BITS_OF_TYPE;
    return bits == 0 ? -1 : bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}
inline int64_t GetSizeInBytes(int64_t count, DataType type) {
    const int size = GetSizeByDataType(type);
    return size > kDataTypeSizeBitOffset ? (count * (size - kDataTypeSizeBitOffset) + 7) / 8 : count * size;
}
inline int32_t GetPrimaryFormat(int32_t format) {
    return format & 0xFF;
}

struct AscendString : std::string {
    using std::string::string;
    const char* GetString() const { return text_; }
};

struct TypeUtils {
    static bool GetDataTypeLength(DataType type, uint32_t& length) {
        const int size = GetSizeByDataType(type);
        length = size > 0 ? size : length;
        return size > 0;
    }
    static std::string DataTypeToSerialString(DataType) { return tileplan_anyText(); }
    static std::string FormatToSerialString(Format) { return tileplan_anyText(); }
    static AscendString DataTypeToAscendString(DataType) { return tileplan_anyText(); }
    static AscendString FormatToAscendString(Format) { return tileplan_anyText(); }
};

struct Shape : tileplan_Open {
    Shape() {}
    explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}
    size_t GetDimNum() const { return dims_.size(); }
    int64_t GetDim(size_t index) const { return dims_[index]; }
    std::vector<int64_t> GetDims() const { return dims_; }
    std::vector<int64_t> dims_;
};

}  // namespace ge

namespace gert {

struct Shape : tileplan_Open {
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;
    Shape() {}
    Shape(std::initializer_list<int64_t> dims) : dims_(dims), count_(dims.size()) {}
    size_t GetDimNum() const { return count_; }
    void SetDimNum(size_t count) { count_ = count; }
    bool IsScalar() const { return count_ == 0; }
    void SetScalar() { count_ = 0; }
    int64_t GetDim(size_t index) const {
        return index < dims_.size_ ? dims_[index] : index < kMaxDimNum ? 0 : kInvalidDimValue;
    }
    void SetDim(size_t index, int64_t extent) {
        (*this)[index] = extent;
        count_ = count_ < index ? index : count_;
    }
    Shape& AppendDim(int64_t extent) {
        (*this)[count_++] = extent;
        return *this;
    }
    int64_t operator[](size_t index) const { return GetDim(index); }
    int64_t& operator[](size_t index) {
        if (index >= dims_.size_ && index < kMaxDimNum) {
            dims_.resize(index + 1);
        }
        return dims_[index];
    }
    int64_t GetShapeSize() const {
        int64_t size = 1;
        for (size_t i = 0; i < count_; ++i) {
            size *= GetDim(i);
        }
        return size;
    }
    bool operator==(const Shape& other) const {
        bool isSame = count_ == other.count_;
        for (size_t i = 0; isSame && i < count_; ++i) {
            isSame = GetDim(i) == other.GetDim(i);
        }
        return isSame;
    }
    std::vector<int64_t> dims_;
    size_t count_ = 0;
};
struct Stride : Shape {
    int64_t GetStride(size_t index) const { return GetDim(index); }
};

struct StorageShape : tileplan_Open {
    StorageShape() {}
    StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
        : origin_(origin), storage_(storage) {}
    const Shape& GetShape() const { return origin_; }
    const Shape& GetOriginShape() const { return origin_; }
    const Shape& GetStorageShape() const { return storage_; }
    Shape& MutableShape() { return origin_; }
    Shape& MutableOriginShape() { return origin_; }
    Shape& MutableStorageShape() { return storage_; }
    bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    Shape origin_;
    Shape storage_;
};

struct ExpandDimsType {};
struct StorageFormat {
    StorageFormat(ge::Format origin = ge::FORMAT_ND, ge::Format storage = ge::FORMAT_ND, ExpandDimsType = {})
        : origin_(origin), storage_(storage) {}
    ge::Format GetOriginFormat() const { return origin_; }
    ge::Format GetStorageFormat() const { return storage_; }
    ge::Format origin_;
    ge::Format storage_;
};

struct CompileTimeTensorDesc : tileplan_Open {
    ge::DataType GetDataType() const { return type_; }
    const StorageFormat& GetFormat() const { return format_; }
    ge::Format GetOriginFormat() const { return format_.origin_; }
    ge::Format GetStorageFormat() const { return format_.storage_; }
    void SetDataType(ge::DataType type) { type_ = type; }
    void SetOriginFormat(ge::Format format) { format_.origin_ = format; }
    void SetStorageFormat(ge::Format format) { format_.storage_ = format; }
    ge::DataType type_ = ge::DT_FLOAT;
    StorageFormat format_;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing };
struct TensorData {
    TensorData(const void* data = nullptr, const void* = nullptr, size_t = 0, TensorPlacement = kOnHost)
        : data_(const_cast<void*>(data)) {}
    void* data_;
};

struct Tensor : CompileTimeTensorDesc {
    Tensor() {}
    Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement, ge::DataType type, void* data)
        : shape_(shape), data_(data) {
        type_ = type;
        format_ = format;
    }
    Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type)
        : Tensor(shape, format, kOnHost, type, nullptr) {}
    const StorageShape& GetShape() const { return shape_; }
    const Shape& GetOriginShape() const { return shape_.origin_; }
    const Shape& GetStorageShape() const { return shape_.storage_; }
    Shape& MutableOriginShape() { return shape_.origin_; }
    Shape& MutableStorageShape() { return shape_.storage_; }
    int64_t GetShapeSize() const { return shape_.storage_.GetShapeSize(); }
    size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), type_); }
    void SetPlacement(TensorPlacement) {}
    void SetSize(size_t) {}
    void SetData(const TensorData& data) { data_ = data.data_; }
    void* GetAddr() const { return data_; }
    template <class T>
    T* GetData() const {
        return static_cast<T*>(data_);
    }
    StorageShape shape_;
    void* data_ = nullptr;
};

struct ContinuousVector : tileplan_Open {
    template <class T>
    static std::unique_ptr<ContinuousVector> Create(size_t) {
        return new ContinuousVector;
    }
    size_t GetSize() const { return size_; }
    const void* GetData() const { return data_; }
    const void* data_ = nullptr;
    size_t size_ = 0;
};
template <class T>
struct TypedContinuousVector : ContinuousVector {
    using Item = T;
    const T* GetData() const { return static_cast<const T*>(data_); }
};

/// An attribute's value. Only the members of its kind are set.
struct tileplan_Attribute {
    template <class T>
    static tileplan_Attribute CreateFrom(const T& value) {
        tileplan_Attribute made;
        if constexpr (__is_integral(T) || __is_enum(T)) {
            made.number = value;
        } else if constexpr (__is_arithmetic(T)) {
            made.real = value;
        } else if constexpr (__is_convertible(const T&, std::string)) {
            made.text = std::string(value).c_str();
        } else if constexpr (requires { made.numbers.push_back(value[0]); }) {
            made.numbers.assign(value.begin(), value.end());
            made.reals.assign(value.begin(), value.end());
            made.isList = true;
            made.isOfReals = !__is_integral(typename T::value_type);
        }
        return made;
    }
    template <class T>
    const T* as() const {
        if constexpr (__is_same(T, char)) {
            return text;
        } else if constexpr (__is_integral(T) || __is_enum(T)) {
            return new T(static_cast<T>(number));
        } else if constexpr (__is_arithmetic(T)) {
            return new T(real);
        } else if constexpr (__is_base_of(ContinuousVector, T)) {
            T* const list = new T;
            list->data_ = isOfReals ? static_cast<const void*>(reals.data()) : numbers.data();
            list->size_ = isList ? numbers.size() : tileplan_unknown("size");
            return list;
        } else {
            return tileplan_unknown("attribute");
        }
    }
    int64_t number;
    float real;
    const char* text;
    std::vector<int64_t> numbers;
    std::vector<float> reals;
    bool isList = false;
    bool isOfReals = false;
};

struct RuntimeAttrs : tileplan_Open {
    size_t GetAttrNum() const { return all.size(); }
    template <class T>
    const T* GetAttrPointer(size_t index) const {
        return index < all.size() ? all[index].template as<__remove_cv(T)>() : nullptr;
    }
    const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    auto GetListInt(size_t index) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(index); }
    auto GetListFloat(size_t index) const { return GetAttrPointer<TypedContinuousVector<float>>(index); }
    std::vector<tileplan_Attribute> all;
};

/// One call of an operator.
struct tileplan_Case {
    std::string type;
    std::vector<Tensor> inputs;
    std::vector<Tensor> outputs;
    /// How many tensors each input of the definition has.
    std::vector<uint32_t> inputCounts;
    RuntimeAttrs attributes;
};

}  // namespace gert
